/** Rows that wait in staging tables, and the steps that move them in. */
@NullMarked
package io.penstock.databases.staging;

import org.jspecify.annotations.NullMarked;
