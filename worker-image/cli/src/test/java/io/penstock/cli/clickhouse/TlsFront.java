package io.penstock.cli.clickhouse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** Takes TLS on a loopback port, and passes what it says on to a plain server. */
final class TlsFront implements AutoCloseable {
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  TlsFront(SSLContext context, URI server) throws IOException {
    this.listener =
        context
            .getServerSocketFactory()
            .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket client = listener.accept();
                Socket plain = new Socket(server.getHost(), server.getPort());
                threads.execute(() -> pass(client, plain));
                threads.execute(() -> pass(plain, client));
              }
            });
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }

  private static void pass(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      /* Either side has hung up. */
    }
  }
}
