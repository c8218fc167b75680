package io.millrace.engine.internal.memory;

/**
 * Predicts how much heap a function's next call needs, from what its calls have needed. It is quick to rise and slow to fall.
 * Any thread may call it; an update that is lost to another does no harm.
 */
public final class CallSizes {
    /** JSON of tiny objects grows about so much when it is decoded. */
    private static final long WORST_GROWTH = 32;

    /** Until calls have shown what they return, only so many run at once. */
    private static final int FIRST_CALLS = 16;

    private final long limit;
    private volatile long growth = WORST_GROWTH;
    private volatile long outputs;

    public CallSizes(long limit) {
        this.limit = limit;
        this.outputs = limit / FIRST_CALLS / 2;
    }

    /** An output is held twice for a while: as the function's object, and as its bytes. */
    public long expected(long inputBytes) {
        return inputBytes * growth + 2 * outputs;
    }

    /** The most input that one call should have. */
    public long maxInput() {
        return limit / growth;
    }

    public void measured(long inputBytes, long decodedBytes, long outputBytes) {
        long grew = Math.max(1, Math.ceilDiv(decodedBytes, Math.max(1, inputBytes)));
        // Most calls change neither, and then threads share no write.
        if (grew > growth || grew < growth / 2) {
            growth = Math.max(grew, growth - 1);
        }
        if (outputBytes > outputs || outputBytes < outputs / 2) {
            outputs = Math.max(outputBytes, outputs - outputs / 8 - 1);
        }
    }
}
