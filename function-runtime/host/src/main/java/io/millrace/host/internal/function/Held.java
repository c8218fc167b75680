package io.millrace.host.internal.function;

import io.millrace.host.internal.partition.Figures;
import io.millrace.host.internal.records.Member.PartitionReport;

/** A partition that this host holds, and how many of its events have ever expired unread. */
public record Held(PartitionReport report, long expired, Figures figures) {}
