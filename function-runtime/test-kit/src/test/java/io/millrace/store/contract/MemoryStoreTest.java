package io.millrace.store.contract;

import io.millrace.store.Store;
import io.millrace.store.internal.MemoryStore;
import java.time.InstantSource;

class MemoryStoreTest extends StoreContract {
    @Override
    protected Store emptyStore() {
        return new MemoryStore(InstantSource.system());
    }
}
