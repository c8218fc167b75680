package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** How keys are hashed to partitions. The service and its SDKs build on Bob Jenkins' lookup3, and Kafka uses Austin Appleby's MurmurHash2. */
public final class KeyHash {
    private static final int SLOTS = 32_767;
    private static final int BLOCK = 12;
    private static final int MURMUR = 0x5BD1E995;
    private static final int KAFKA_SEED = 0x9747B28C;
    private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

    private KeyHash() {}

    /** The service's own rule. */
    public static int partition(String key, int partitions) {
        byte[] folded = new byte[key.length()];
        for (int i = 0; i < folded.length; i++) {
            folded[i] = (byte) (key.charAt(i) < 128 ? Character.toUpperCase(key.charAt(i)) : '?');
        }
        int slot = Integer.remainderUnsigned(lookup3(folded, false), SLOTS);

        // Slots are dealt in runs, and the first runs take one spare slot each.
        int run = SLOTS / partitions;
        int longerRuns = SLOTS % partitions;
        return slot < longerRuns * (run + 1) ? slot / (run + 1) : (slot - longerRuns) / run;
    }

    /** Java's SDK takes the bytes of a last, partial word for signed. */
    public static short ofBufferedProducers(String key, boolean asJava) {
        return (short) lookup3(key.getBytes(UTF_8), asJava);
    }

    public static int murmur2(byte[] key) {
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(key, key.length + 3)).order(ByteOrder.LITTLE_ENDIAN);
        int hash = KAFKA_SEED ^ key.length;
        for (int left = key.length / 4; left > 0; left--) {
            int word = words.getInt() * MURMUR;
            hash = (hash * MURMUR) ^ ((word ^ (word >>> 24)) * MURMUR);
        }
        hash = key.length % 4 == 0 ? hash : (hash ^ words.getInt()) * MURMUR;
        hash = (hash ^ (hash >>> 13)) * MURMUR;
        return hash ^ (hash >>> 15);
    }

    private static int lookup3(byte[] bytes, boolean signedEnd) {
        int[] state = new int[3];
        Arrays.fill(state, 0xDEADBEEF + bytes.length);
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, Math.ceilDiv(bytes.length, BLOCK) * BLOCK))
                .order(ByteOrder.LITTLE_ENDIAN);
        for (int at = bytes.length / 4 * 4; signedEnd && at < bytes.length; at++) {
            int word = at / 4 * 4;
            words.putInt(word, words.getInt(word) - (bytes[at] < 0 ? 256 << (8 * (at - word)) : 0));
        }
        while (words.hasRemaining()) {
            for (int i = 0; i < 3; i++) {
                state[i] += words.getInt();
            }
            if (words.hasRemaining()) {
                mix(state);
            } else {
                finish(state);
            }
        }
        return state[1] ^ state[2];
    }

    private static void mix(int[] state) {
        for (int step = 0; step < MIX_ROTATIONS.length; step++) {
            int x = step % 3;
            int y = (step + 2) % 3;
            state[x] = (state[x] - state[y]) ^ Integer.rotateLeft(state[y], MIX_ROTATIONS[step]);
            state[y] += state[(step + 1) % 3];
        }
    }

    private static void finish(int[] state) {
        for (int step = 0; step < FINAL_ROTATIONS.length; step++) {
            int x = (step + 2) % 3;
            int y = (step + 1) % 3;
            state[x] = (state[x] ^ state[y]) - Integer.rotateLeft(state[y], FINAL_ROTATIONS[step]);
        }
    }
}
