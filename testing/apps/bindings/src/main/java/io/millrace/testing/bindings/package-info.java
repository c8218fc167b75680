/** Functions and channels for the tests of real processes. Each is switched off until a test's settings switch it on. */
@NullMarked
package io.millrace.testing.bindings;

import org.jspecify.annotations.NullMarked;
