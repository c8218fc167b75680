/** Starts a user's project, and lets its build find our artifacts. */
@NullMarked
package io.millrace.cli.internal.project;

import org.jspecify.annotations.NullMarked;
