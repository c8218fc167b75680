/** The operator commands that move a checkpoint. They borrow partitions as a member would, so they work with any number of hosts running. */
@NullMarked
package io.millrace.host.internal.operator;

import org.jspecify.annotations.NullMarked;
