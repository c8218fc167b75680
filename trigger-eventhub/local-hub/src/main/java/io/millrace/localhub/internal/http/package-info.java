/** The service's HTTP endpoint, which only sends. */
@NullMarked
package io.millrace.localhub.internal.http;

import org.jspecify.annotations.NullMarked;
