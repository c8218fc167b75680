/** A clickstream, loaded into PostgreSQL in large batches with each click exactly once. */
@NullMarked
package io.millrace.examples.clickstream;

import org.jspecify.annotations.NullMarked;
