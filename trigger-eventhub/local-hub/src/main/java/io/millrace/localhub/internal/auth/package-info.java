/** Who may do what. Every protocol asks the one {@link io.millrace.localhub.internal.auth.Gate}. */
@NullMarked
package io.millrace.localhub.internal.auth;

import org.jspecify.annotations.NullMarked;
