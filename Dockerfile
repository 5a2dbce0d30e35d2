FROM mambaorg/micromamba:2-debian12-slim AS build
USER root
COPY . /source
RUN /source/scripts/package /opt/stackvend

FROM debian:12-slim
# ssh-keygen signs output commits.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates gpg openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 65532 --user-group --create-home --home-dir /var/lib/stackvend stackvend
COPY --from=build /opt/stackvend /usr/local
USER 65532:65532
ENV STACKVEND_STATE=/var/lib/stackvend/state
EXPOSE 8080
ENTRYPOINT ["stackvend"]
CMD ["serve"]
