"""The settings that the operator's guide gives."""

import re
import shutil

from harness import ROOT

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path body; fastcgi_temp_path fastcgi; proxy_temp_path proxy;
  scgi_temp_path scgi; uwsgi_temp_path uwsgi;
  %s
}
"""


def guides_block(language):
    guide = (ROOT / "docs/operator.md").read_text()
    (block,) = re.findall(rf"^```{language}\n(.*?)^```", guide, re.M | re.S)
    return block


def start_nginx(programs, replacements):
    settings = guides_block("nginx")
    for documented, local in replacements.items():
        assert documented in settings
        settings = settings.replace(documented, local)
    (programs.folder / "nginx.conf").write_text(NGINX % settings)
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    programs.start(nginx, "-p", programs.folder, "-c", "nginx.conf", "-e", "stderr")
