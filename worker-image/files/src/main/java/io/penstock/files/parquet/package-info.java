/** Parquet, without Hadoop. */
@NullMarked
package io.penstock.files.parquet;

import org.jspecify.annotations.NullMarked;
