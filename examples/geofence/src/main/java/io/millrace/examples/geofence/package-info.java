/** Connected cars: an alert whenever a vehicle enters or leaves a fence. */
@NullMarked
package io.millrace.examples.geofence;

import org.jspecify.annotations.NullMarked;
