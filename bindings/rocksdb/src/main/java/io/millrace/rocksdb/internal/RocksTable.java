package io.millrace.rocksdb.internal;

import static java.util.Objects.requireNonNullElse;

import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Table;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** One partition's database. It has no log, since the store has all that a crash would lose. */
final class RocksTable implements Table {
    private interface Use<T extends @Nullable Object> {
        T run() throws RocksDBException;
    }

    private final Path folder;
    private final RocksDB database;
    /** A call on a database that is closed would end the process. */
    private final ReadWriteLock open = new ReentrantReadWriteLock();

    RocksTable(Path folder, Options options) throws IOException {
        this.folder = folder;
        try {
            this.database = RocksDB.open(options, folder.toString());
        } catch (RocksDBException failure) {
            throw failed(failure);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) throws IOException {
        return this.<byte @Nullable []>whileOpen(() -> database.get(key));
    }

    @Override
    public void scan(byte[] prefix, byte[] from, Predicate<Cell> visitor) throws IOException {
        whileOpen(() -> {
            // Without a bound, it would step over every deleted cell that follows.
            try (Slice end = new Slice(after(prefix));
                    ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
                    RocksIterator cells = database.newIterator(bounded)) {
                cells.seek(from);
                while (cells.isValid() && visitor.test(new Cell(cells.key(), cells.value()))) {
                    cells.next();
                }
                cells.status();
            }
            return true;
        });
    }

    @Override
    public void write(List<Cell> cells) throws IOException {
        whileOpen(() -> {
            try (WriteBatch batch = new WriteBatch();
                    WriteOptions unlogged = new WriteOptions().setDisableWAL(true)) {
                for (Cell cell : cells) {
                    if (cell.value() == null) {
                        batch.delete(cell.key());
                    } else {
                        batch.put(cell.key(), cell.value());
                    }
                }
                database.write(unlogged, batch);
            }
            return true;
        });
    }

    @Override
    public void delete() {
        open.writeLock().lock();
        try {
            database.close();
        } finally {
            open.writeLock().unlock();
        }
        remove(folder);
    }

    /** What cannot be removed is left to the next process. */
    static void remove(Path folder) {
        Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0])).forEach(File::delete);
        folder.toFile().delete();
    }

    /** The least key that is greater than all with this prefix. */
    private static byte[] after(byte[] prefix) {
        int length = prefix.length;
        while (prefix[length - 1] == (byte) 0xFF) {
            length--;
        }
        byte[] next = Arrays.copyOf(prefix, length);
        next[length - 1]++;
        return next;
    }

    private <T extends @Nullable Object> T whileOpen(Use<T> use) throws IOException {
        open.readLock().lock();
        try {
            if (!database.isOwningHandle()) {
                throw new IOException("The state's local copy has been deleted.");
            }
            return use.run();
        } catch (RocksDBException failure) {
            throw failed(failure);
        } finally {
            open.readLock().unlock();
        }
    }

    private IOException failed(RocksDBException failure) {
        return new IOException(
                "The state's local copy in %s cannot be used. Check that disk, or set millrace.state-folder. %s"
                        .formatted(folder, failure.getMessage()));
    }
}
