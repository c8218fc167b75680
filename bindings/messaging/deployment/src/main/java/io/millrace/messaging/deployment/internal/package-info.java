/** Makes a function of each incoming channel of our connector, and an emitter for each channel that a function writes to. */
@NullMarked
package io.millrace.messaging.deployment.internal;

import org.jspecify.annotations.NullMarked;
