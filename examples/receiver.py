"""Print the events of `kinecue live MODEL --to ws://127.0.0.1:8765`.

Usage: python receiver.py [ws://127.0.0.1:8765]
"""

import json
import sys

from websockets.sync.client import connect

with connect(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765", proxy=None) as socket:
    for message in socket:
        event = json.loads(message)
        if event["type"] == "start":
            print(f"{event['body']} starts {event['label']}", flush=True)
        elif event["type"] == "end":
            print(f"{event['body']} ends {event['label']} after {event['end'] - event['start']:.1f} s", flush=True)
