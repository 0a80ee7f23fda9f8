/** Connections, and the seam behind which databases differ. */
@NullMarked
package io.penstock.databases.jdbc;

import org.jspecify.annotations.NullMarked;
