# A whole contest on one machine. See docs/operator.md.
name: darkforest
services:
  contest:
    build: {context: .., dockerfile: deploy/Dockerfile}
    command:
      - darkforest
      - up
      - --data=/data
      - --season=/season/season.toml
      - --listen=0.0.0.0
      - --advertise=127.0.0.1
      # With an ADDRESS this is --lan=ADDRESS. Without one, only this machine can connect.
      - ${ADDRESS:+--lan=}${ADDRESS:---plaintext}
    environment:
      DARKFOREST_CA_FILE: ${ADDRESS:+/data/lan.pem}
    ports:
      - ${ADDRESS:-127.0.0.1}:7410-7412:7410-7412
    volumes:
      - data:/data
      - ${SEASON_FOLDER:?set it to the folder that has season.toml}:/season:ro
    healthcheck:
      test: [CMD, darkforest, heartbeat]
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
volumes:
  data:
