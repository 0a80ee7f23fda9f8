/** ClickHouse, through its HTTP interface. */
@NullMarked
package io.penstock.databases.clickhouse;

import org.jspecify.annotations.NullMarked;
