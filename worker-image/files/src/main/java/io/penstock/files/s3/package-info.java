/** S3 and the services that speak its protocol. */
@NullMarked
package io.penstock.files.s3;

import org.jspecify.annotations.NullMarked;
