/** PostgreSQL. */
@NullMarked
package io.penstock.databases.postgres;

import org.jspecify.annotations.NullMarked;
