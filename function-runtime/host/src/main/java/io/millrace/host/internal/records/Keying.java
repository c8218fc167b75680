package io.millrace.host.internal.records;

import java.util.List;

/**
 * How the keys that have state were spread over a log's partitions.
 *
 * @param rules those that each of these keys has followed
 */
public record Keying(int partitions, List<String> rules) {}
