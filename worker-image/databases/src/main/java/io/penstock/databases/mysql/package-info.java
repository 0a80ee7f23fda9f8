/** MySQL and MariaDB. */
@NullMarked
package io.penstock.databases.mysql;

import org.jspecify.annotations.NullMarked;
