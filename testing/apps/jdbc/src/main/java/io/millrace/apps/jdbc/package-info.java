/** Functions that insert into tables with no unique key. Each run enables some of them. */
@NullMarked
package io.millrace.apps.jdbc;

import org.jspecify.annotations.NullMarked;
