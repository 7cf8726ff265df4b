// A whole bot on nothing but generated stubs: it plays, reconnects and checks in.
// It plays as DARKFOREST_TOKEN. See ../README.md.
package main

import (
	"context"
	entropy "crypto/rand"
	"crypto/tls"
	"io"
	"log"
	"math/rand"
	"net"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "darkforest/v1"
)

// choose is your strategy. This one walks towards flags, and never into danger.
func choose(view *pb.View) string {
	ahead := view.Center[1:] // The center lane starts with your own cell.
	safe := ahead != "" && !strings.ContainsAny(ahead[:1], "TW0EMV")
	if safe && (strings.Contains(ahead, "F") || rand.Intn(5) != 0) {
		return "w"
	}
	return []string{"tu", "tr", "td", "tl"}[rand.Intn(4)]
}

// The codec in Debian's gRPC predates the messages that its protoc-gen-go makes.
type codec struct{}

func (codec) Name() string                       { return "proto" }
func (codec) Marshal(m any) ([]byte, error)      { return proto.Marshal(m.(proto.Message)) }
func (codec) Unmarshal(data []byte, m any) error { return proto.Unmarshal(data, m.(proto.Message)) }

func connect(address string) *grpc.ClientConn {
	host, _, _ := net.SplitHostPort(address)
	loopback := host == "localhost" || net.ParseIP(host).IsLoopback()
	security := grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{}))
	if caFile := os.Getenv("DARKFOREST_CA_FILE"); caFile != "" {
		trusted, err := credentials.NewClientTLSFromFile(caFile, "")
		if err != nil {
			log.Fatal(err)
		}
		security = grpc.WithTransportCredentials(trusted)
	} else if loopback || os.Getenv("DARKFOREST_PLAINTEXT") == "1" {
		security = grpc.WithInsecure()
	}
	connection, err := grpc.Dial(address, security, grpc.WithBackoffMaxDelay(time.Second),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(codec{})),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second}))
	if err != nil {
		log.Fatal(err)
	}
	return connection
}

// play returns nil once the player has died or the match is over.
func play(ctx context.Context, seat *pb.Assignment) error {
	connection := connect(seat.Address)
	defer connection.Close()
	stream, err := pb.NewMatchServiceClient(connection).Play(ctx)
	if err != nil {
		return err
	}
	// Why a Send failed is for the next Recv to tell.
	join := &pb.Join{Season: seat.Season, Match: seat.Match}
	_ = stream.Send(&pb.PlayRequest{Kind: &pb.PlayRequest_Join{Join: join}})
	for {
		message, err := stream.Recv()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		switch kind := message.Kind.(type) {
		case *pb.PlayResponse_View:
			chain := &pb.Chain{Tick: kind.View.Tick, Text: choose(kind.View)}
			_ = stream.Send(&pb.PlayRequest{Kind: &pb.PlayRequest_Chain{Chain: chain}})
		case *pb.PlayResponse_Refused, *pb.PlayResponse_Died, *pb.PlayResponse_Finished:
			log.Printf("match %d: %v", seat.Match, message)
		}
	}
}

// awaitSeat gives a seat that we still hold at once, so it also reconnects.
func awaitSeat(ctx context.Context, registry pb.RegistryServiceClient, played uint32) (*pb.Assignment, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := registry.AwaitSeat(ctx, &pb.AwaitSeatRequest{AfterMatch: played})
	var news *pb.AwaitSeatResponse
	for err == nil && news.GetSeat() == nil {
		news, err = stream.Recv()
	}
	return news.GetSeat(), err
}

// checkInIfDue checks in if grace is open, and returns how long to wait before looking again.
func checkInIfDue(ctx context.Context, registry pb.RegistryServiceClient) time.Duration {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	reply, err := registry.GetPlayer(ctx, &pb.GetPlayerRequest{})
	if err != nil {
		return time.Second
	}
	me := reply.Player
	due := me.GraceOpensAt
	if due == me.Deadline {
		due--
	}
	wait := time.Duration(due*1000-reply.NowMs) * time.Millisecond
	if !me.Active || me.Deadline == 0 || wait > 30*time.Second {
		return 30 * time.Second
	} else if wait > 0 {
		return wait
	}
	// Naming the nonce means that trying again never rolls twice.
	request := &pb.CheckInRequest{Nonce: &me.Nonce, Entropy: make([]byte, 32)}
	if _, err := entropy.Read(request.Entropy); err != nil {
		log.Fatal(err)
	}
	roll, err := registry.CheckIn(ctx, request)
	if err != nil {
		return time.Second
	}
	log.Printf("checked in: outcome %d", roll.CheckIn.Outcome)
	return 0
}

func main() {
	address := os.Getenv("DARKFOREST_REGISTRY")
	if address == "" {
		address = "127.0.0.1:7410"
	}
	registry := pb.NewRegistryServiceClient(connect(address))
	bearer := "Bearer " + os.Getenv("DARKFOREST_TOKEN")
	ctx := metadata.AppendToOutgoingContext(context.Background(), "authorization", bearer)
	go func() {
		for {
			time.Sleep(checkInIfDue(ctx, registry))
		}
	}()

	var played uint32
	for {
		seat, err := awaitSeat(ctx, registry, played)
		if err == nil {
			err = play(ctx, seat)
		}
		if err == nil {
			played = seat.Match
			continue
		}
		played = 0 // The registry may have been restored, and may use that match's number again.
		refusal := status.Convert(err)
		log.Print(refusal.Message())
		reason, _, _ := strings.Cut(refusal.Message(), ":")
		if reason == "ended" || reason == "not_active" || reason == "replaced" {
			return
		}
		if refusal.Code() == codes.Unauthenticated || refusal.Code() == codes.PermissionDenied {
			os.Exit(1)
		}
		time.Sleep(500 * time.Millisecond)
	}
}
