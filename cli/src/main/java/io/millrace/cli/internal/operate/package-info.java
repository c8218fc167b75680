/** The commands that watch and steer a deployed app. They act through its store, so they need no instance to be running. */
@NullMarked
package io.millrace.cli.internal.operate;

import org.jspecify.annotations.NullMarked;
