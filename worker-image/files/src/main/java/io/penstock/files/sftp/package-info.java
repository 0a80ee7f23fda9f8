/** SFTP, with the host's key checked. */
@NullMarked
package io.penstock.files.sftp;

import org.jspecify.annotations.NullMarked;
