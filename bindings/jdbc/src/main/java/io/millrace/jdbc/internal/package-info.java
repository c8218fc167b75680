/**
 * PostgreSQL as a store, and as the place for the receipts of transactions. Start at {@link
 * io.millrace.jdbc.internal.PostgresProvider}.
 */
@NullMarked
package io.millrace.jdbc.internal;

import org.jspecify.annotations.NullMarked;
