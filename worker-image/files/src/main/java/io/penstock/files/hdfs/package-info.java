/** HDFS through its REST interface, which spares the image Hadoop's client. */
@NullMarked
package io.penstock.files.hdfs;

import org.jspecify.annotations.NullMarked;
