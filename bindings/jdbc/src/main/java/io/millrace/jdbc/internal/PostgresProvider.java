package io.millrace.jdbc.internal;

import io.millrace.host.internal.delivery.Database;
import io.millrace.store.Store;
import io.millrace.store.StoreProvider;
import javax.sql.DataSource;

/** What this module offers through {@link ServiceLoader}. */
public final class PostgresProvider implements StoreProvider, Database.Provider {
    @Override
    public String scheme() {
        return "jdbc";
    }

    @Override
    public Store open(String address, String container) {
        Address parsed = Address.parse(address);
        return new PostgresStore(new Sql(parsed.pool(), Tables.STORE), container, parsed.toString());
    }

    @Override
    public Database over(DataSource source) {
        return new PostgresReceipts(new Sql(source, Tables.RECEIPTS));
    }
}
