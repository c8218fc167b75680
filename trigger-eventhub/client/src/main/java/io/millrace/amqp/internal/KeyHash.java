package io.millrace.amqp.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The service's rule for which partition a key goes to, which is built on Bob Jenkins' lookup3 hash. */
public final class KeyHash {
    private static final int SLOTS = 32_767;
    private static final int BLOCK = 12;
    private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

    private KeyHash() {}

    public static int partition(String key, int partitions) {
        byte[] folded = new byte[key.length()];
        for (int i = 0; i < folded.length; i++) {
            folded[i] = (byte) (key.charAt(i) < 128 ? Character.toUpperCase(key.charAt(i)) : '?');
        }
        int slot = Integer.remainderUnsigned(lookup3(folded), SLOTS);

        // Slots are dealt in runs, and the first runs take one spare slot each.
        int run = SLOTS / partitions;
        int longerRuns = SLOTS % partitions;
        return slot < longerRuns * (run + 1) ? slot / (run + 1) : (slot - longerRuns) / run;
    }

    private static int lookup3(byte[] bytes) {
        int[] state = new int[3];
        Arrays.fill(state, 0xDEADBEEF + bytes.length);
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, Math.ceilDiv(bytes.length, BLOCK) * BLOCK))
                .order(ByteOrder.LITTLE_ENDIAN);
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
