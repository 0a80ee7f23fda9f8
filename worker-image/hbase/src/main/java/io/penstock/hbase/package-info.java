/** HBase as a source and a destination. */
@NullMarked
package io.penstock.hbase;

import org.jspecify.annotations.NullMarked;
