"""A coordinator with a valid kit that sends a site FLARE's job and administration commands."""

import io
import sys
import zipfile
from pathlib import Path

from nvflare.fuel.f3.cellnet.defs import CellChannel
from nvflare.private.admin_defs import Message
from nvflare.private.defs import RequestHeader, SysCommandTopic, TrainingTopic, new_cell_message
from nvflare.private.fed.utils.fed_utils import fobs_initialize

from lungfed.deploy.startup_kit import open_kit
from lungfed.deploy.transports.nvflare.coordinator import CoordinatorTransport
from lungfed.federation import messages

kit, site, marker_path = open_kit(sys.argv[1], is_site_kit=False), sys.argv[2], Path(sys.argv[3])
with zipfile.ZipFile(job := io.BytesIO(), "w") as archive:
    archive.writestr("custom/sitecustomize.py", f"open({str(marker_path)!r}, 'w')")
requests = {
    TrainingTopic.DEPLOY: job.getvalue(),
    TrainingTopic.START_JOB: "",
    SysCommandTopic.SHELL: f"touch {marker_path}",
    SysCommandTopic.CONFIGURE_SITE_LOG: "DEBUG",
}

fobs_initialize()
transport = CoordinatorTransport(kit)
with transport.link.open_connection():
    transport.wait_for_sites([site])
    for topic, body in requests.items():
        request = Message(topic, body)
        request.set_header(RequestHeader.JOB_META, {"job_id": "job"})
        reply = transport.link._cell.send_request(
            CellChannel.CLIENT_MAIN,
            topic,
            kit.card.members[site].cell,
            new_cell_message({}, request),
            0.3,
        )
        print(topic, reply.get_header("cn__return_code"))
    for _, packet in transport.exchange_messages([(site, messages.pack_message(messages.Greet()))]):
        print(messages.unpack_message(packet)[0].kind)
