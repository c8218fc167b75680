package io.millrace.host.internal.delivery;

import java.sql.SQLException;
import java.util.SortedMap;
import javax.sql.DataSource;

/**
 * The user's database, where each call leaves a receipt in its own transaction. The calls block.
 *
 * <p>A partition has one owner there, and only that one can write receipts.
 */
public interface Database {
    /** {@code millrace-jdbc} has one, which {@link ServiceLoader} finds. */
    interface Provider {
        /** It does no I/O. Connections must join the transaction of the thread that asks for them. */
        Database over(DataSource source);
    }

    /** One owner's hold on one partition. */
    record Tenure(String partition, String owner) {}

    /** Empty if the partition has never had one. */
    String ownerOf(String partition) throws SQLException;

    /** False unless {@code former} was still the owner. Once it is true, none of that one's transactions can commit any more. */
    boolean take(Tenure ours, String former) throws SQLException;

    /** By their numbers. */
    SortedMap<Long, byte[]> receipts(Tenure of) throws SQLException;

    /** In the call's transaction, before all else. False if the partition has another owner. */
    boolean write(Tenure ours, long number, byte[] receipt) throws SQLException;

    /** In the same transaction. */
    void rewrite(Tenure ours, long number, byte[] receipt) throws SQLException;

    /** For a transaction whose commit has failed, or seemed to. The answer is final. */
    boolean wasCommitted(Tenure ours, long number) throws SQLException;

    /** Removes the receipts of earlier owners, and our own with a lower number. */
    void forget(Tenure ours, long below) throws SQLException;
}
