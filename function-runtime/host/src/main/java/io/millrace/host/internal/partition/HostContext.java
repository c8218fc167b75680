package io.millrace.host.internal.partition;

import io.millrace.host.internal.env.Environment;
import io.millrace.host.internal.env.StoreClock;
import io.millrace.host.internal.fleet.Lease;
import io.millrace.host.internal.records.AppRecords;
import java.time.Duration;

/**
 * What all of a host's functions and partitions share.
 *
 * @param build differs whenever the app's code does
 * @param drainTime how long running calls have to end before their partition moves anyway
 */
public record HostContext(
        Environment env,
        AppRecords app,
        Lease lease,
        CrashGuard crashGuard,
        StoreClock clock,
        String build,
        Duration drainTime) {}
