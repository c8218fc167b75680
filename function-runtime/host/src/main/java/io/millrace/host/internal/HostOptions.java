package io.millrace.host.internal;

import java.time.Duration;

/**
 * What one host is called, and its limits.
 *
 * @param build differs whenever the app's code does
 * @param hostName goes into the member's id, for people to recognise
 * @param drainTime how long running calls have to end before their partition moves anyway
 */
public record HostOptions(String app, String build, String hostName, Duration drainTime) {}
