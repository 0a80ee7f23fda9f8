/** SQL Server, as a small dialect on the JDBC base. */
@NullMarked
package io.penstock.databases.sqlserver;

import org.jspecify.annotations.NullMarked;
