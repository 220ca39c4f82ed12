# The keys of --web.config.file that need no certificate. tests/product/port.rs has the others.
http_server_config: {http2: true, headers: {X-Frame-Options: deny}}
basic_auth_users: {}
rate_limit: {interval: 1s, burst: 10}
