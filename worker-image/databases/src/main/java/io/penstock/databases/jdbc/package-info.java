/** Any database, through its JDBC driver and standard SQL. */
@NullMarked
package io.penstock.databases.jdbc;

import org.jspecify.annotations.NullMarked;
