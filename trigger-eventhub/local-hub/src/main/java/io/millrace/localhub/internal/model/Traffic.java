package io.millrace.localhub.internal.model;

/** What has passed through one hub since the process began. */
public final class Traffic {
    public long eventsIn;
    public long bytesIn;
    public long eventsOut;
    public long bytesOut;
    public long throttled;
}
