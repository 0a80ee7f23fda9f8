package io.penstock.databases.mysql;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.protocol.StandardSocketFactory;
import io.penstock.databases.session.KeepAliveSockets;
import java.net.Socket;
import org.apache.commons.io.function.Uncheck;

/** The driver's own way to {@link KeepAliveSockets}. It makes one by its name. */
public final class MysqlSockets extends StandardSocketFactory {
  @Override
  protected Socket createSocket(PropertySet properties) {
    return Uncheck.get(() -> KeepAliveSockets.probing(new Socket()));
  }
}
