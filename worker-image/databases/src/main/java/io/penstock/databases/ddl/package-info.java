/** What the products share in reading a table's definition, and in writing it for another. */
@NullMarked
package io.penstock.databases.ddl;

import org.jspecify.annotations.NullMarked;
