/** A cache of committed state on local disk. The stored format is not RocksDB's, so it can be added and removed at will. */
@NullMarked
package io.millrace.rocksdb.internal;

import org.jspecify.annotations.NullMarked;
