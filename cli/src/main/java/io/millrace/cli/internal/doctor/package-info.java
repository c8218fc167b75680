/** Finds out, before a deploy, what would go wrong and where reading would begin. It disturbs no running instance. */
@NullMarked
package io.millrace.cli.internal.doctor;

import org.jspecify.annotations.NullMarked;
