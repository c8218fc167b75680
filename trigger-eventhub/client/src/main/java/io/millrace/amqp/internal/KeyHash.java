package io.millrace.amqp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** How keys are hashed to partitions. The service and its SDKs build on Bob Jenkins' lookup3, and Kafka uses Austin Appleby's MurmurHash2. */
public final class KeyHash {
    public static final int SLOTS = 32_767;
    private static final int BLOCK = 12;
    private static final int MURMUR = 0x5BD1E995;
    private static final int KAFKA_SEED = 0x9747B28C;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private KeyHash() {}

    /** The service's own rule. */
    public static int partition(String key, int partitions) {
        return partitionOfSlot(slot(key), partitions);
    }

    /** The first half of that rule, which does not depend on the hub. */
    public static int slot(String key) {
        byte[] folded = new byte[inWholeBlocks(key.length())];
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            folded[i] = (byte) (c >= 128 ? '?' : c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
        }
        return Integer.remainderUnsigned(lookup3(folded, key.length()), SLOTS);
    }

    public static int partitionOfSlot(int slot, int partitions) {
        // Slots are dealt in runs, and the first runs take one spare slot each.
        int run = SLOTS / partitions;
        int longerRuns = SLOTS % partitions;
        return slot < longerRuns * (run + 1) ? slot / (run + 1) : (slot - longerRuns) / run;
    }

    /** Java's SDK takes the bytes of a last, partial word for signed. */
    public static short ofBufferedProducers(String key, boolean asJava) {
        byte[] bytes = key.getBytes(UTF_8);
        byte[] blocks = Arrays.copyOf(bytes, inWholeBlocks(bytes.length));
        int word = bytes.length / 4 * 4;
        for (int at = word; asJava && at < bytes.length; at++) {
            WORDS.set(blocks, word, (int) WORDS.get(blocks, word) - (bytes[at] < 0 ? 256 << (8 * (at - word)) : 0));
        }
        return (short) lookup3(blocks, bytes.length);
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

    private static int inWholeBlocks(int length) {
        return Math.ceilDiv(length, BLOCK) * BLOCK;
    }

    private static int lookup3(byte[] blocks, int length) {
        int a = 0xDEADBEEF + length;
        int b = a;
        int c = a;
        for (int at = 0; at < blocks.length; at += BLOCK) {
            if (at > 0) {
                a = (a - c) ^ Integer.rotateLeft(c, 4);
                c += b;
                b = (b - a) ^ Integer.rotateLeft(a, 6);
                a += c;
                c = (c - b) ^ Integer.rotateLeft(b, 8);
                b += a;
                a = (a - c) ^ Integer.rotateLeft(c, 16);
                c += b;
                b = (b - a) ^ Integer.rotateLeft(a, 19);
                a += c;
                c = (c - b) ^ Integer.rotateLeft(b, 4);
                b += a;
            }
            a += (int) WORDS.get(blocks, at);
            b += (int) WORDS.get(blocks, at + 4);
            c += (int) WORDS.get(blocks, at + 8);
        }
        if (length > 0) {
            c = (c ^ b) - Integer.rotateLeft(b, 14);
            a = (a ^ c) - Integer.rotateLeft(c, 11);
            b = (b ^ a) - Integer.rotateLeft(a, 25);
            c = (c ^ b) - Integer.rotateLeft(b, 16);
            a = (a ^ c) - Integer.rotateLeft(c, 4);
            b = (b ^ a) - Integer.rotateLeft(a, 14);
            c = (c ^ b) - Integer.rotateLeft(b, 24);
        }
        return b ^ c;
    }
}
