package io.millrace.rocksdb.internal;

import io.millrace.state.internal.cells.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/** Makes a database for each partition. They all share one allowance of memory outside the heap. */
public final class RocksTables implements Table.Provider {
    private static final long MEMORY = 192 << 20;
    private static final long FOR_WRITES = 96 << 20;
    /** Larger values go in files of their own, which compaction seldom has to copy. */
    private static final int LARGE_VALUE = 1024;

    private static final Pattern OURS = Pattern.compile("millrace-state-(\\d{1,18})-.*");

    private @Nullable Options options;

    @Override
    public synchronized Table create(Path folder) throws IOException {
        if (options == null) {
            removeLeftovers(Files.createDirectories(folder));
            options = options();
        }
        return new RocksTable(
                Files.createTempDirectory(
                        folder, "millrace-state-" + ProcessHandle.current().pid() + "-"),
                options);
    }

    private static Options options() {
        RocksDB.loadLibrary();
        Cache cache = new LRUCache(MEMORY);
        return new Options()
                .setCreateIfMissing(true)
                .setWriteBufferManager(new WriteBufferManager(FOR_WRITES, cache))
                .setWriteBufferSize(32 << 20)
                .setAvoidFlushDuringShutdown(true)
                .setMaxOpenFiles(512)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setEnableBlobFiles(true)
                .setMinBlobSize(LARGE_VALUE)
                .setEnableBlobGarbageCollection(true)
                .setBlobGarbageCollectionAgeCutoff(0.1)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(cache)
                        .setFilterPolicy(new BloomFilter(10))
                        .setCacheIndexAndFilterBlocks(true)
                        .setIndexType(IndexType.kTwoLevelIndexSearch)
                        .setPartitionFilters(true));
    }

    /** Those of processes that were killed. In a container, an earlier process had the same id as this one. */
    private static void removeLeftovers(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            for (Path found : all.toList()) {
                Matcher name = OURS.matcher(found.getFileName().toString());
                if (name.matches()
                        && ProcessHandle.of(Long.parseLong(name.group(1)))
                                .filter(process -> !process.equals(ProcessHandle.current()))
                                .isEmpty()) {
                    RocksTable.remove(found);
                }
            }
        }
    }
}
