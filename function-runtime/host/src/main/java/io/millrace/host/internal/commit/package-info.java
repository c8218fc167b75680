/** A partition's commits in the store. Start at {@link io.millrace.host.internal.commit.CommitLog}. */
@NullMarked
package io.millrace.host.internal.commit;

import org.jspecify.annotations.NullMarked;
