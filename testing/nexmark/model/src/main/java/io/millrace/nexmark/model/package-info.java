/** What the three sides of the Nexmark benchmark share, so that they differ only in their engines. */
@NullMarked
package io.millrace.nexmark.model;

import org.jspecify.annotations.NullMarked;
