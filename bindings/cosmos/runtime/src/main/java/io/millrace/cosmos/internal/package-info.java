/** Documents in Cosmos DB, or in a folder. Start at {@link io.millrace.cosmos.internal.CosmosBindings}. */
@NullMarked
package io.millrace.cosmos.internal;

import org.jspecify.annotations.NullMarked;
