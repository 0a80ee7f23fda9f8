/** Oracle Database, as a small dialect on the JDBC base. */
@NullMarked
package io.penstock.databases.oracle;

import org.jspecify.annotations.NullMarked;
