package io.millrace.host.internal.records;

/**
 * What a partition's owners have learned from dying one after another. A sequence number of -1 means none.
 *
 * @param deaths of owners in a row, each soon after it began
 * @param calling the event that was about to be called, and whose call has not ended
 * @param suspect the event that was being called at the last deaths
 * @param strikes how many those were
 */
public record Crashes(int deaths, long calling, long suspect, int strikes) {
    public static final Crashes NONE = new Crashes(0, -1, -1, 0);

    /** One death during a call could be anybody's fault. */
    private static final int STRIKES_TO_BLAME = 2;

    /** The owner that wrote this has died. */
    public Crashes afterDeath() {
        return calling < 0
                ? new Crashes(deaths + 1, -1, suspect, strikes)
                : new Crashes(deaths + 1, -1, calling, calling == suspect ? strikes + 1 : 1);
    }

    /** Whether to go one event at a time, and record each before its call. */
    public boolean callForCare() {
        return deaths >= 2;
    }

    public boolean blames(long sequenceNumber) {
        return sequenceNumber == suspect && strikes >= STRIKES_TO_BLAME;
    }

    public Crashes aboutToCall(long sequenceNumber) {
        return new Crashes(deaths, sequenceNumber, suspect, strikes);
    }

    /** The call has ended and the process lives, so its event is not to blame. */
    public Crashes survived() {
        return calling == suspect ? new Crashes(deaths, -1, -1, 0) : new Crashes(deaths, -1, suspect, strikes);
    }

    /** The owner has worked for a while. The event that kills may be still to come, so care ends before watchfulness does. */
    public Crashes calmer() {
        return callForCare() ? new Crashes(1, calling, suspect, strikes) : calling < 0 ? NONE : this;
    }
}
